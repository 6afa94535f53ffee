"""Figures for print, a file each. A `draw_` function takes what `analysis` returns; `canvas.to_bytes` saves it."""

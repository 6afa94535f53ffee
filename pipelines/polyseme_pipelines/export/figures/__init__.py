"""Figures for print. A `draw_` function takes what `analysis` returns; `canvas.to_bytes` saves it."""

"""What leaves a model: reports, tables, figures and sense vectors."""

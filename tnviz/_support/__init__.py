"""What every layer uses: errors, validation, wording, types, colours, progress and paths."""

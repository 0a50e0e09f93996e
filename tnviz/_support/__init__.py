"""What every layer uses: errors, validation, wording, types, progress and paths."""

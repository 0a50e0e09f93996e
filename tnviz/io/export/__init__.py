"""Writers of the files that the app saves. Each takes plain values and gives a file's bytes."""

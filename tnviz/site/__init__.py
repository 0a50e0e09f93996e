"""The course as plain files, which need no server and no network."""

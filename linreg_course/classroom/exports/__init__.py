"""The files that carry marks to a spreadsheet or a platform."""

"""The statistics, a file for each topic of the course. Begin with `ols`."""

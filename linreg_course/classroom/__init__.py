"""Grading a whole class. `pipeline.grade_class` is the way in.

A submission goes through these modules in turn::

    downloads               which notebooks were handed in, and by whom
    identify                which assignment each one answers
    sandbox                 its answers, from a fresh and isolated Python, as plain data
    grader, store           several at a time, and the runs that a rerun may reuse
    reading, grades         the answers judged, out of the submission's reach
    totals                  each student's one result, from the files that count
    marks                   the teacher's word on it
    publishing              what the teacher gets: exports and pages, in the output folder
"""

"""What runs inside the sandbox, beside a student's code. It is given no right answer."""

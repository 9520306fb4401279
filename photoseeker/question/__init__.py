"""The built-in planner: a question is masked, tagged, interpreted and compiled, in one pass."""

"""The built-in planner: a question's tags become typed conditions, and those a plan."""

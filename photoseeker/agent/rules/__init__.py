"""The rule planner: English questions to plans, with no language model."""

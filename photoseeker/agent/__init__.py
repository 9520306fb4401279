"""The two planners, the agent's loop and conversations."""

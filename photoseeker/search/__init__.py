"""Plans, steps, named sets, the executor and the cut."""

"""Outside knowledge. Nothing here runs unless the user has switched it on."""

"""Conversations: answering a question, the planning model's loop, and what is said in reply."""

"""The reader: a frozen multilingual encoder, and our small head that tags a question's words."""

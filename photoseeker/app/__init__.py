"""The running application, without Qt."""

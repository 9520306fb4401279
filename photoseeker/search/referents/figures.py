"""Where the rest of a person is, given the face."""

# In faces: to each side, and from the face's top to the region's top and bottom.
Reach = tuple[float, float, float]
HEAD, UPPER_BODY, TORSO = (0.4, -0.8, 1.3), (1.0, -0.8, 3.8), (1.0, 1.2, 4.2)


def around(face: tuple[float, ...], reach: Reach) -> tuple[float, ...]:
    """Nothing if it lies outside the photo."""
    left, top, right, bottom = face
    side, height = reach[0] * (right - left), bottom - top
    edges = left - side, top + reach[1] * height, right + side, top + reach[2] * height
    box = tuple(round(min(1.0, max(0.0, edge)), 3) for edge in edges)
    return box if box[0] < box[2] and box[1] < box[3] else ()

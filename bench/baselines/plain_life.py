"""Life in plain Python: the first row of the classic table."""

Cells = list[list[int]]


def step(cells: Cells) -> Cells:
    """One generation, with dead edges."""
    height, width = len(cells), len(cells[0])
    after = [[0] * width for _ in range(height)]
    for y in range(height):
        for x in range(width):
            neighbours = -cells[y][x]
            for row in cells[max(y - 1, 0) : y + 2]:
                neighbours += sum(row[max(x - 1, 0) : x + 2])
            after[y][x] = int(neighbours == 3 or (neighbours == 2 and cells[y][x] == 1))
    return after

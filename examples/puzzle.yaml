# A four-by-four number puzzle with one solution. What are its rules?
name: puzzle
variables:
  - name: cell
    shape: [4, 4]
    domain: 1..4
    axes:
      - {name: row, labels: [A, B, C, D]}
      - {name: column, labels: ["1", "2", "3", "4"]}

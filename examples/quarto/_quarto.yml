project:
  type: website
  render: ["*.qmd"]

website:
  title: A first course

format: html

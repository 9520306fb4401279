// The photo book. Strings from book.json are shown as they are, and never read as markup.
#let book = json("book.json")
#set document(title: book.title, date: none)
#set page(paper: "a4", flipped: true, margin: 0mm)
#set text(size: 10pt, fill: luma(30))
#set par(leading: 0.5em)

#place(image(book.cover, width: 100%, height: 150mm, fit: "cover"))
#place(dy: 150mm, block(width: 100%, height: 60mm, inset: (x: 20mm), align(horizon + center, {
  text(size: if book.title.clusters().len() > 36 { 19pt } else { 34pt }, book.title)
  linebreak()
  v(3mm, weak: true)
  text(size: 14pt, fill: luma(100), book.subtitle)
})))

#for photos in book.pages {
  pagebreak()
  for photo in photos {
    let (left, top, width, height) = photo.box.map(side => side * 1mm)
    place(dx: left, dy: top, image(photo.file, width: width, height: height, fit: "contain"))
    place(dx: left, dy: top + height + 2mm, block(width: calc.max(width, 45mm), {
      text(size: 9.5pt, fill: luma(70), photo.about)
      if photo.caption != "" {
        linebreak()
        photo.caption
      }
    }))
  }
  place(bottom + center, dy: -6mm, text(size: 8pt, fill: luma(140), context here().page()))
}

// The words on one slide, on a clear sheet of 1920 by 1080. They come as data, never as markup.
#let words = json(bytes(sys.inputs.words))
#set page(width: 1920pt, height: 1080pt, margin: 0pt, fill: none)
#set text(fill: white)
#if words.is_title {
  place(rect(width: 100%, height: 100%, fill: black.transparentize(50%)))
  place(horizon + center, block(inset: (x: 160pt), {
    text(size: 96pt, words.main)
    linebreak()
    text(size: 44pt, words.about)
  }))
} else if words.main + words.about != "" {
  place(bottom + left, pad(40pt, block(fill: black.transparentize(45%), inset: 18pt, radius: 10pt, {
    if words.main != "" {
      text(size: 38pt, words.main)
      linebreak()
    }
    text(size: 30pt, words.about)
  })))
}

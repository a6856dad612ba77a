# The lectures' slides. The site links to them, so its own recipe writes them too.
SLIDES := _build/.slides
WRITE_SLIDES := PYTHONPATH=book/_ext $(BIN)/python -m book._slides && touch $(SLIDES)

.PHONY: slides

slides serve test-browser: $(SLIDES)

$(SLIDES): $(SITE) $(wildcard book/slides/*.md book/_slides/*.*)
	$(WRITE_SLIDES)

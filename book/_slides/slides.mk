# The lectures' slides. The site links to them, so its own recipe ends with this command too.
WRITE_SLIDES := PYTHONPATH=book/_ext $(BIN)/python -m book._slides

.PHONY: slides

slides: $(SITE)
	$(WRITE_SLIDES)

"""The stated limits on text. docs/text.md lists them for users."""

DOCUMENTS = 1_000_000
CHARACTERS = 200_000_000  # in a whole corpus
CLASSES = 1_000
WEIGHTS = 50_000_000  # words times classes
SCORES = 50_000_000  # documents times classes
MESSAGE = 100_000
FACTORS = 4_000  # in a worked solution
FEATURES = 100

"""Running a pipeline over a corpus: workers, a journal to resume from, and the output."""

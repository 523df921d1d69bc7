"""The database paper's method, whole and unaided: Takano, Yamane and Nakamura, sections II and III."""

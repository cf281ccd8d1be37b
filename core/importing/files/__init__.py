"""Files as people save them, read into sentences. Begin at `survey`, in reader.py, which checks a file as it goes."""

import signal

# A shell ignores Ctrl-C for a job in the background, and the commands that these tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

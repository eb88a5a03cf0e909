"""The solvers' limits and tolerances. They decide how long a fit takes, and not where it ends."""

# Descent
BLOCK_WORK = 4e6  # epochs run in blocks of about two milliseconds, which hides Python's cost for each call
SHORT_RUN = 1_000  # a run of at most this many steps keeps every one

# Newton's method and its relatives. Gains are in nats, summed over all rows.
MOST_STEPS = 200
MOST_PARAMETERS = 2_000  # past this, a Hessian costs more than the steps it saves
COSTLY = 2e7  # rows × parameters², from which a Hessian is worth reusing
TIGHT = 1e-7  # a gain that is not worth another step
ENOUGH = 1e-3  # a step with a fresh Hessian squares the error, so one that gains this little can be the last
LEAST_CAUTION = 1e-15  # added to each row's bend, so that the Hessian can always be solved
CERTAIN = 1e-6  # a row whose loss bends less than this says nothing about the weights

# Coordinate descent
MOST_GRAM = 1_000  # columns whose whole Gram matrix is worth having, even with fewer rows
SETTLED = 0.02  # nats a row: a step that gains less has hardly changed the Hessian
FIRST_WORKING_SET = 64  # weights that a step may free at once; more once that many are in use

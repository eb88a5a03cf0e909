"""Where rows come from: generators, samples, uploads and drawings."""

"""Starting a Spark of our own: its versions, Delta's jars and the JVM."""

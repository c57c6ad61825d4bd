from rttp_graph.cli import main

main()

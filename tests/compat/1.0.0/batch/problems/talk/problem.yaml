interactor: {type: icpc, run: talk.sh}

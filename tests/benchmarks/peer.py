"""Fits one of llp-learn's models to the problem in a file, for peers.py."""

import json
import sys
import time

import numpy as np
from llp_learn.alter import alterSVM
from llp_learn.em import EM
from sklearn.linear_model import LogisticRegression

MODELS = {
    "svm": alterSVM(C=1, C_p=1, num_exec=1, random_state=0),
    "em": EM(LogisticRegression(max_iter=1000), random_state=0),
}

if __name__ == "__main__":
    model = MODELS[sys.argv[1]]
    data = dict(np.load(sys.argv[2]))
    start = time.process_time()
    model.fit(data["X"], data["bags"], data["proportions"])
    seconds = time.process_time() - start
    error = np.mean((model.predict(data["X_test"]) > 0) != data["y_test"])
    print(json.dumps([seconds, 100 * error]))

"""The ALS model of `implicit`, behind FastAPI.

`python als.py` trains on histories.json in the current folder, and `uvicorn als:app` serves the model from there.
"""

import json
import pickle
from contextlib import asynccontextmanager

import numpy as np
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from implicit.als import AlternatingLeastSquares
from scipy.sparse import lil_matrix


def train():
    with open("histories.json") as file:
        histories = json.load(file)
    feedback = lil_matrix((len(histories["users"]), len(histories["items"])), dtype=np.float32)
    for user in histories["users"]:
        feedback[user["number"], user["liked"]] = 10
        feedback[user["number"], user["disliked"]] = -10
    feedback = feedback.tocsr()
    model = AlternatingLeastSquares(factors=64, regularization=10, num_threads=1, use_gpu=False, random_state=1)
    model.fit(feedback, show_progress=False)
    with open("model.pickle", "wb") as file:
        pickle.dump((model, feedback, histories["items"]), file)


@asynccontextmanager
async def loaded(_):
    global model, feedback, ids
    with open("model.pickle", "rb") as file:
        model, feedback, ids = pickle.load(file)
    yield


app = FastAPI(lifespan=loaded)


def top_ten(user):
    items, scores = model.recommend(user, feedback[user], N=10)
    return zip(items.tolist(), scores.tolist())


# `async` keeps FastAPI from passing each request to a thread, and `JSONResponse` from checking each answer.
@app.get("/recommend/{user}")
async def recommend(user: int):
    return JSONResponse([{"id": ids[item], "score": score} for item, score in top_ten(user)])


@app.get("/explain/{user}")
async def explain(user: int):
    answer, weights = [], None
    for item, score in top_ten(user):
        # The user's weights are worked out for the first item, and reused for the others.
        _, contributions, weights = model.explain(user, feedback, item, user_weights=weights, N=3)
        reasons = [{"id": ids[other], "contribution": float(share)} for other, share in contributions]
        answer.append({"id": ids[item], "score": score, "reasons": reasons})
    return JSONResponse(answer)


if __name__ == "__main__":
    train()

"""A small web application that steps through a recorded episode, with each click marked."""

from flask import Flask, Response, abort, render_template, send_from_directory

from harness.screens.trajectories.trajectory import Trajectory

_POLICY = "default-src 'self'; frame-ancestors 'none'"


def viewer(trajectory: Trajectory) -> Flask:
    app = Flask(__name__, template_folder=".", static_folder="static")
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    @app.get("/", defaults={"number": 0})
    @app.get("/step-<int:number>")
    def step(number: int) -> str:
        if number >= len(trajectory.steps):
            abort(404)
        shown = trajectory.steps[number]
        tree, point = trajectory.tree(shown), shown.action.grounding
        target = tree.at(point.x, point.y) if tree and point and tree.holds(point.x, point.y) else None
        values = {"episode": trajectory.episode, "steps": trajectory.steps, "tree": tree, "target": target}
        return render_template("step.html", step=shown, **values)

    @app.get("/steps/<int:number>.png")
    def screenshot(number: int) -> Response:
        return send_from_directory(trajectory.folder.absolute(), f"steps/{number:03}.png")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        return response

    return app

"""The routes that send deliveries again."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from hookferry.access.actors import Access
from hookferry.api.fields import PageOut
from hookferry.api.log_views import DeliveryOut
from hookferry.api.resolver import WEBHOOK, WORKSPACE, Api
from hookferry.platform.time_ranges import check_range
from hookferry.resending import manage
from redelivery.models import JobOut, JobQuery, RecoverIn, ReplayIn

api = Api()
handler = api.handle


@api.endpoint(f"POST {WEBHOOK}/deliveries/{{delivery}}/redeliver", Access.MANAGE, status=202)
def redeliver() -> DeliveryOut:
    """Send a delivery again
    Takes the id of the delivery or of any of its attempts, and sends to the webhook's current URL.
    """
    delivery_id = api.call.path["delivery"]
    return DeliveryOut.of(
        *manage.redeliver_one(api.call.actor, *api.call.webhook_path, delivery_id)
    )


@api.endpoint(f"POST {WEBHOOK}/recover", Access.MANAGE, status=202, check=check_range)
def recover(body: RecoverIn) -> JobOut:
    """Give every failed, skipped or retrying delivery an attempt now
    It starts with one request, and uses no delivery's last attempt before one has succeeded.
    A delivery that is `failed` because no worker ever got it is left to a redrive or a replay.
    """
    return JobOut.of(
        *manage.start_recover(api.call.actor, *api.call.webhook_path, body.since, body.until)
    )


@api.endpoint(f"POST {WEBHOOK}/replay", Access.REPLAY, status=202, check=check_range)
def replay(body: ReplayIn) -> JobOut:
    """Send stored events that the webhook has not received
    Give either `since`, with `until` if you like, or `event_ids`. A delivery that never got an
    attempt keeps its id, and any other event goes as a new delivery. Where the operator lets
    customers replay, a workspace can start one at a time and three in 24 hours.
    """
    job, task = manage.start_replay(api.call.actor, *api.call.webhook_path, **dict(body))
    return JobOut.of(job, task)


@api.endpoint(f"GET {WORKSPACE}/jobs", Access.READ)
def list_jobs(query: Annotated[JobQuery, Query()]) -> PageOut[JobOut]:
    """List recovers and replays, newest first
    A job is listed from the moment of its 202 until 7 days after its end.
    """
    actor, workspace_id, window = api.call.actor, api.call.workspace_id, query.window()
    page = manage.page_jobs(
        actor, workspace_id, window, webhook_id=query.webhook, state=query.state
    )
    return PageOut[JobOut].of(page, lambda found: JobOut.of(*found))


@api.endpoint(f"GET {WORKSPACE}/jobs/{{job}}", Access.READ)
def get_job() -> JobOut:
    """Read a job's progress"""
    return JobOut.of(*manage.find_job(api.call.actor, api.call.workspace_id, api.call.path["job"]))


@api.endpoint(f"DELETE {WORKSPACE}/jobs/{{job}}", Access.MANAGE_OR_OPERATOR)
def cancel_job() -> JobOut:
    """Cancel a job
    Those that are `in_flight` still go out. Its counts are final once it has `finished_at`.
    """
    return JobOut.of(
        *manage.cancel_job(api.call.actor, api.call.workspace_id, api.call.path["job"])
    )

"""The kit's interface for a rule set's own HTTP endpoints. It loads the server, so import it only in `routes`."""

from starlette.responses import Response

from campaign.engine.deciding import where_it_happens
from campaign.history.terms import Search
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.endpoint import Call, answers, endpoint
from campaign.server.uploads import read_upload
from projections.views.entry import SeenEntry

__all__ = [  # noqa: RUF022
    # Declaring an endpoint
    "answers", "endpoint", "Call", "Response",
    # Working out its answer
    "LoadedCampaign", "SeenEntry", "Search", "read_upload", "where_it_happens",
]  # fmt: skip

"""The platform model's report leads with the outcomes that its paper discusses."""

HEADLINE = (
    "transitivity",
    "modularity",
    "content_diversity",
    "engagement_rate",
    "satisfaction",
    "density",
    "path_length",
    "retention",
    "views",
)

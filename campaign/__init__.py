"""An event-sourced server for tabletop campaigns. Its public Python interface is `campaign.client`."""

"""A home set up through the API, and the things in it, so that a test reads as a timeline."""

from app.runtime import replies

CLEAN = {"temperature": 21.0, "smoke": 0.0, "co": 0.0}


class Node:
    def __init__(self, home, name, **options):
        self.server = home.server
        created = self.server.api.post(f"{home.path}/nodes", name=name, **options)
        self.id, self.token = created["id"], created["token"]
        self.path = f"/v1/nodes/{self.id}"

    def posts(self, body):
        """Bytes go as they are, with no content type. Gives the response, whatever its status."""
        content = {"data": body} if isinstance(body, bytes) else {"json": body}
        return self.server.api.request("POST", "/v1/readings", self.token, **content)

    def sends(self, body, after=0):
        """Just this body, so many seconds from now. Gives the answer."""
        self.server.time.skipped += after
        response = self.posts(body)
        assert response.status_code == 200, response.text
        self.server.settle()
        return response.json()

    def reports(self, for_seconds=5, every=5, **values):
        """Clean air but for `values`, while the clock moves on. Gives the last answer."""
        for _ in range(round(for_seconds / every)):
            answer = self.sends(CLEAN | values, after=every)
        return answer

    def states_after(self, *bodies, every=5):
        return [self.sends(body, after=every)["state"] for body in bodies]

    def repeats(self, body, times, every=5):
        return self.states_after(*[body] * times, every=every)

    def burns(self):
        """Smoke past the fixed limit."""
        return self.reports(smoke=20, for_seconds=10)

    def smoulders(self, for_seconds=30):
        """A fire that the model catches below the fixed limits, so it can be hushed."""
        return self.reports(smoke=8, co=12, for_seconds=for_seconds)

    @property
    def state(self):
        return self.server.api.call("GET", self.path)["state"]

    @property
    def readings(self):
        return list(self.server.api.items(f"{self.path}/readings"))[::-1]


class Contact:
    def __init__(self, home, name, phone, **options):
        self.server, self.phone = home.server, phone
        self.id = self.server.api.post(f"{home.path}/contacts", name=name, phone=phone, **options)["id"]
        self.path = f"/v1/contacts/{self.id}"

    @property
    def texts(self):
        return [text.body for text in self.server.twilio.texts_to(self.phone)]

    @property
    def calls(self):
        return self.server.twilio.calls_to(self.phone)

    def told(self, words):
        return [text for text in self.texts if words in text]

    def replies(self, body):
        """By Twilio's callback if the server is public, and in any case by its next poll."""
        self.server.twilio.reply(self.phone, body)
        self.server.run(
            replies.poll(self.server.service.commit_loop, self.server.service.delivery_worker.twilio)
        )
        self.server.settle()


class Siren:
    def __init__(self, home, name, stand_in):
        self.stand_in, self.hook = stand_in, f"/{home.id}/{len(home.sirens)}/hook"
        created = home.server.api.post(f"{home.path}/sirens", name=name, url=stand_in.url + self.hook)
        self.id, self.secret = created["id"], created["secret"]
        self.path = f"/v1/sirens/{self.id}"

    @property
    def requests(self):
        return [request for request in self.stand_in.requests if request.path == self.hook]

    @property
    def orders(self):
        """Those that it obeyed."""
        return [request.json["siren"] for request in self.requests if not request.fault]

    @property
    def is_on(self):
        return self.hook in self.stand_in.sounding

    @property
    def is_off(self):
        return not self.is_on


class Household:
    """Two rooms, one siren and an owner."""

    def __init__(self, server, sirens, name="Rose Cottage", phone="+12025550142"):
        self.server, self.api, self._stand_in = server, server.api, sirens
        self.id = self.api.post("/v1/homes", name=name)["id"]
        self.path = f"/v1/homes/{self.id}"
        self.sirens = []
        self.kitchen, self.hall = self.add_node("Kitchen"), self.add_node("Hall")
        self.owner = self.add_contact("Owner", phone)
        self.siren = self.add_siren("Landing")

    def add_node(self, name, **options):
        return Node(self, name, **options)

    def add_contact(self, name, phone, **options):
        return Contact(self, name, phone, **options)

    def add_siren(self, name):
        self.sirens.append(Siren(self, name, self._stand_in))
        return self.sirens[-1]

    @property
    def incidents(self):
        return list(self.api.items(f"{self.path}/incidents"))[::-1]

    @property
    def incident(self):
        return self.incidents[-1]

    @property
    def timeline(self):
        return [event["detail"] for event in self.api.items(f"/v1/incidents/{self.incident['id']}/timeline")]

    @property
    def problems(self):
        return self.api.call("GET", self.path)["problems"]

    def deliveries(self, channel):
        return [d for d in self.api.items(f"{self.path}/deliveries") if d["channel"] == channel][::-1]

    def admin(self, action):
        """`ack`, `hush` or `close` the latest incident. Gives the response."""
        response = self.api.request("POST", f"/v1/incidents/{self.incident['id']}/{action}")
        self.server.settle()
        return response

"""Message dispatch: immediate sends to an entity's handlers, and posts queued for the end of a tick.

A send looks its handlers up in a cache on the entity's archetype. world.pyx calls `deliver` after the
updates, which drains the posts in order, then announces deaths, until nothing is left. Runaway recursion and
cascades raise LimitError, and leave the world usable.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.math cimport floor, isfinite
from libc.stdint cimport int32_t

from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.layout cimport Layout, refresh
from pyengine._core.storage.pool cimport SKIPPED, Pool, peek_record, restart_hash_keys, row_of
from pyengine._core.storage.store cimport archetype_of, describe
from pyengine._core.support.interpreter cimport (
    NO_VERSION, is_subclass, pause_gc, resume_gc, tuple_item, type_version,
)

from collections import deque
from enum import Enum
from itertools import count
from warnings import warn

from pyengine._core.ecs.events import Destroyed, Spawned
from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, annotate

cdef enum:
    MOST_NESTED_SENDS = 200
    # Below this depth, a RecursionError is more likely the handler's own than the cascade's.
    DEEP_NESTING = 32
    MOST_CASCADING_POSTS = 1000000
    REPLIES_PER_POST = 4  # allowed on top of that for each post that was waiting

cdef object SUBSCRIPTION_NUMBERS = count(1)
cdef dict taps = {}  # Mailbox -> the deque in which its messages are logged for an open inspector
cdef bint tapped = False


def _tap(Mailbox mailbox not None, log):
    global tapped
    if log is not None and type(log) is not deque:
        raise TypeError("messages are logged in a deque")
    taps.pop(mailbox, None)
    if log is not None:
        taps[mailbox] = log
    tapped = len(taps) > 0


cdef int log_message(Mailbox mailbox, object message, Handle target) except -1:
    log = taps.get(mailbox)
    if log is not None:
        log.append((mailbox.store.tick, message, target))
    return 0


def check_topic(topic, caller):
    """Raise unless `topic` is something that messages can be matched against."""
    if not isinstance(topic, (type, Enum)):
        raise ArgumentError(f"{caller} takes a message class or an enum member, not {topic!r}")


cdef int warn_of_class(object cls) except -1:
    name = cls.__name__
    warn(f"the class {name} is sent, which its handlers do not hear; write {name}()", RuntimeWarning)
    return 0


cdef inline object class_heard(object topic):
    """The class under which a subscription is indexed, so that a message is tested against few others."""
    return topic if isinstance(topic, type) else type(topic)


cdef bint may_match(object topic, object message_class) noexcept:
    if isinstance(topic, type):
        return is_subclass(message_class, topic)
    return type(topic) is message_class


cdef inline bint matches(object topic, object message) noexcept:
    """The rest of the test, for a topic that passed `may_match`."""
    return isinstance(topic, type) or topic is message


cdef str name_of(object message):
    return f"{type(message).__name__}.{message.name}" if isinstance(message, Enum) else type(message).__name__


@cython.final
@cython.internal
cdef class Handler:
    cdef Pool pool
    cdef str method
    cdef tuple topics
    cdef bint takes_sender
    cdef bint takes_all        # some topic is a class, so no message need be tested
    cdef PyObject* function    # the layout's `plain_method`
    cdef unsigned int version  # the class's version when `function` was found


cdef tuple find_handlers(Archetype archetype, object message_class):
    cdef Handler handler
    cdef list found = []
    for pool in archetype.pools:
        for topics, method, takes_sender in (<Pool>pool).layout.handlers:
            handler = Handler()
            handler.pool = <Pool>pool
            handler.method = method
            handler.topics = tuple([topic for topic in topics if may_match(topic, message_class)])
            handler.takes_sender = takes_sender
            handler.takes_all = any([isinstance(topic, type) for topic in handler.topics])
            handler.version = NO_VERSION
            if handler.topics:
                found.append(handler)
    handlers = archetype.handlers[message_class] = tuple(found)
    return handlers


def handlers_except(Archetype archetype not None, message_class, dict functions not None):
    """An archetype's handlers for a class of message, without those that run one of these functions."""
    cdef Handler handler
    cdef PyObject* function
    cdef list kept = []
    for handler in find_handlers(archetype, message_class):
        refresh(handler.pool.layout)
        function = handler.pool.layout.plain_method(handler.method)
        if function == NULL or <object>function not in functions:
            kept.append(handler)
    return tuple(kept)


def send_to_handlers(
    Mailbox mailbox not None, Handle handle not None, message, Record sender, tuple handlers
):
    """Send to what `handlers_except` returned, or with None to every handler."""
    if handle.store is not mailbox.store or not handle.living:
        return
    if handlers is None or tapped or mailbox.depth + 1 >= DEEP_NESTING:
        mailbox.send(handle, message, sender)
        return
    for handler in handlers:
        if type(handler) is not Handler or (<Handler>handler).pool.store is not mailbox.store:
            raise TypeError("send_to_handlers() takes what handlers_except() returned")
    run_handlers(mailbox, handlers, handle, message, sender)


@cython.final
@cython.internal
cdef class Post:
    cdef object message
    cdef Handle target     # None for the subscribers
    cdef tuple subscribers    # the subscribers still to get the message, after one raised
    cdef int64_t first, end  # if these differ, the post is instead a range of ids to announce with Spawned
    cdef bint timed        # whether the post has a delay, which a pause holds back
    cdef int64_t number    # the sequence number among all queued posts


@cython.final
cdef class Subscription:
    """Holds a callable that hears posted messages, until cancelled."""

    def __init__(self):
        raise TypeError("a Subscription is made by world.subscribe()")

    def cancel(self):
        """Stop hearing messages, at once. Cancelling again does nothing."""
        if self.listener is not None:
            heard = class_heard(self.topic)
            group = self.mailbox.subscriptions[heard]
            del group[self]
            if not group:
                del self.mailbox.subscriptions[heard]
            self.mailbox.subscriber_cache = {}
            self.listener = None


@cython.final
cdef class Mailbox:
    """The messages of one world. Spawned and Destroyed are made only if something subscribes to them."""

    def __cinit__(self, Store store not None, double tick_rate):
        self.store = store
        self.tier = Tier()
        self.tick_rate = tick_rate
        self.queue = deque()
        self.delayed = {}
        self.subscriptions = {}
        self.subscriber_cache = {}
        self.announced = store.next_id
        self.dying = []
        self.to_free = []
        restart_hash_keys(0, False)

    def pending(self):
        """The state for `resume`: (clock, paused, announced, dying, to_free, posts, delayed posts)."""
        cdef int gc = pause_gc()  # a finalizer could change a list while it is being copied
        try:
            return (
                self.clock, self.paused, self.announced, tuple(self.dying), tuple(self.to_free),
                entries_of(self.queue),
                tuple([(due, entries_of(self.delayed[due])) for due in sorted(self.delayed)]),
            )
        finally:
            resume_gc(gc)

    def resume(self, clock, resting, announced, dying, mourned, queued, delayed):
        """Restore the state that `pending` returned."""
        restart_hash_keys(self.store.tick, False)
        self.clock, self.paused, self.announced = clock, resting, announced
        self.dying, self.to_free, self.queue = list(dying), list(mourned), deque()
        self.delayed = {due: [post_of(entry) for entry in entries] for due, entries in delayed}
        for entry in queued:
            enqueue(self, post_of(entry), max(entry[3] - entry[2], 1))

    def listeners(self):
        """Each subscription with its topic and its callable, in the order in which they hear a message."""
        cdef list found = [item for group in list(self.subscriptions.values()) for item in list(group)]
        numbered = sorted([((<Subscription?>item).number, at, item) for at, item in enumerate(found)])
        return [(item, (<Subscription>item).topic, (<Subscription>item).listener) for _, _, item in numbered]

    def resubscribe(self, Subscription subscription not None, topic, listener):
        """Bring back a cancelled subscription in its old place, or start a blank one last."""
        if subscription.listener is None:
            add_subscription(self, subscription, topic, listener)

    def publish_now(self, message):
        """Give a message to the subscribers without queueing it."""
        for subscription in subscribers_of(self, type(message)):
            if (<Subscription>subscription).listener is not None:
                (<Subscription>subscription).listener(message)

    cdef int send(self, Handle handle, object message, Record sender) except -1:
        if isinstance(message, type):
            warn_of_class(message)
            if handle.slot < 0:  # showing a warning may run anything
                return 0
        if tapped:
            log_message(self, message, handle)
            if handle.slot < 0:  # the message that fell out of the log may have had a finalizer
                return 0
        cdef Archetype archetype = archetype_of(self.store, handle.slot)
        cdef tuple handlers = archetype.last_handlers
        if archetype.last_message is not type(message):
            message_class = type(message)
            handlers = <tuple>archetype.handlers.get(message_class)
            if handlers is None:
                handlers = find_handlers(archetype, message_class)
            archetype.last_message, archetype.last_handlers = message_class, handlers
        if not handlers:
            return 0
        if self.depth + 1 >= DEEP_NESTING:
            return run_deep_handlers(self, handlers, handle, message, sender)
        return run_handlers(self, handlers, handle, message, sender)

    cdef int post(self, object message, object to, double delay) except -1:
        cdef Post post = Post.__new__(Post)
        cdef double ticks = floor(delay * self.tick_rate + 0.5)
        if isinstance(message, type):
            warn_of_class(message)
        if to is not None and not isinstance(to, Handle):
            raise ArgumentError(f"post(to=...) takes an entity, not {to!r}; for a component use its .entity")
        if to is not None and (<Handle>to).store is not self.store:
            raise BadValueError(f"{describe(<Handle>to)} belongs to another world; post to it there")
        if not (delay >= 0 and isfinite(ticks)):
            raise BadValueError(f"the delay of {name_of(message)} must be 0 or more seconds, not {delay}")
        post.message = message
        post.target = <Handle>to
        post.timed = ticks > 0
        # During a tick, the present is that tick's end.
        if ticks + self.store.stepping <= 1:
            queue_spawned(self)
            enqueue(self, post, 1)
        else:
            self.delayed.setdefault(self.clock + int(ticks), []).append(post)
        return 0

    cdef Subscription subscribe(self, object topic, object listener):
        found = None if self.find_restored is None else self.find_restored(topic, listener)
        if found is not None:
            return <Subscription?>found
        cdef Subscription subscription = Subscription.__new__(Subscription)
        add_subscription(self, subscription, topic, listener)
        return subscription

    cdef int deliver(self) except -1:
        """Deliver all that is due, and all that this causes."""
        cdef Post post
        cdef int64_t waiting, limit, held = 0
        queue_spawned(self)
        if not self.queue and not self.dying:
            return 0
        waiting = self.posted
        limit = waiting + MOST_CASCADING_POSTS + REPLIES_PER_POST * len(self.dying)
        if self.queue:
            limit += REPLIES_PER_POST * (waiting - (<Post>self.queue[0]).number)
        while self.queue or self.dying:
            PyErr_CheckSignals()
            if not self.queue:
                queue_destroyed(self)
                continue
            post = <Post>self.queue.popleft()
            if post.timed and self.paused:
                self.delayed.setdefault(self.clock + 1, []).insert(held, post)
                held += 1
                continue
            if post.first < post.end:
                post = next_spawned(self, post)
                if post is None:
                    continue
            if post.target is None:
                publish(self, post)
            elif post.target.living:
                self.send(post.target, post.message, None)
            queue_spawned(self)
            if self.posted > limit:
                raise drop_cascade(self, waiting, post.message)
        return 0

    cdef int advance(self) except -1:
        """Queue the delayed posts of the tick that comes next."""
        restart_hash_keys(self.store.tick, False)
        if self.delayed:
            queue_spawned(self)  # the spawns of a tick that raised
            for post in self.delayed.pop(self.clock + 1, ()):
                enqueue(self, <Post>post, 1)
        return 0


cdef int add_subscription(Mailbox mailbox, Subscription subscription, topic, listener) except -1:
    check_topic(topic, "subscribe()")
    if not callable(listener):
        raise ArgumentError(f"subscribe() takes a callable to give messages to, not {listener!r}")
    subscription.number = subscription.number or next(SUBSCRIPTION_NUMBERS)
    mailbox.subscriptions.setdefault(class_heard(topic), {})[subscription] = subscription.number
    subscription.mailbox, subscription.topic, subscription.listener = mailbox, topic, listener
    mailbox.subscriber_cache = {}
    return 0


cdef tuple entries_of(object posts):
    cdef Post post
    return tuple([(post.message, post.target, post.first, post.end, post.timed) for post in list(posts)])


cdef Post post_of(object entry):
    cdef Post post = Post.__new__(Post)
    post.message, post.target, post.first, post.end, post.timed = entry
    return post


cdef int run_handlers(Mailbox mailbox, tuple handlers, Handle handle, message, Record sender) except -1:
    cdef Py_ssize_t index
    cdef PyObject* handler
    mailbox.depth += 1
    try:
        for index in range(len(handlers)):
            handler = tuple_item(<PyObject*>handlers, index)
            run_handler(mailbox, <Handler>handler, handle, message, sender)
    finally:
        mailbox.depth -= 1
    return 0


cdef int run_deep_handlers(Mailbox mailbox, tuple handlers, Handle handle, message, Record sender) except -1:
    if mailbox.depth >= MOST_NESTED_SENDS:
        raise endless_sends(mailbox, handle, message)
    try:
        return run_handlers(mailbox, handlers, handle, message, sender)
    except RecursionError as error:
        raise endless_sends(mailbox, handle, message) from error


cdef inline int run_handler(
    Mailbox mailbox, Handler handler, Handle handle, object message, Record sender
) except -1:
    cdef PyObject* pool = <PyObject*>handler.pool  # bare pointers, as the handler holds all of these
    cdef PyObject* layout = <PyObject*>handler.pool.layout
    cdef PyObject* method = <PyObject*>handler.method
    cdef Py_ssize_t row = row_of(<Pool>pool, handle.slot)
    if row < 0 or (<Pool>pool).flags[row] & SKIPPED or not (handler.takes_all or is_listed(handler, message)):
        return 0
    record = <object>peek_record(<Pool>pool, row)
    if record is None:
        record = mailbox.store.make_record(<Pool>pool, row)
    refresh(<Layout>layout)
    if handler.version != type_version(<PyObject*>(<Layout>layout).cls) or (<Layout>layout).shadows:
        handler.function = (<Layout>layout).plain_method(<object>method)
        handler.version = (<Layout>layout).version
    return mailbox.tier.run_handler(
        <Record>record, <object>method, handler.function, 1 + handler.takes_sender, <PyObject*>message,
        <PyObject*>sender,
    )


cdef bint is_listed(Handler handler, object message) noexcept:
    for topic in handler.topics:
        if topic is message:
            return True
    return False


cdef object endless_sends(Mailbox mailbox, Handle handle, object message):
    return LimitError(
        f"{name_of(message)} was sent to {describe(handle)} from {mailbox.depth} nested handlers; "
        "some handlers answer each other without end, so give one of them a way to stop"
    )


cdef object drop_cascade(Mailbox mailbox, int64_t waiting, object message):
    """Forget the posts that this delivery made, so that the world can step again."""
    cdef Post post
    while mailbox.queue and (<Post>mailbox.queue[-1]).number >= waiting:
        post = <Post>mailbox.queue.pop()
        if post.first == post.end:
            message = post.message
    return LimitError(
        f"{name_of(message)} is part of a cascade of over {<int>MOST_CASCADING_POSTS:,} posts in one tick, "
        "which was dropped; some handlers post without end, so give one of them a way to stop, or a delay"
    )


cdef int enqueue(Mailbox mailbox, Post post, int64_t weight) except -1:
    post.number = mailbox.posted
    mailbox.queue.append(post)
    mailbox.posted += weight
    return 0


cdef inline int queue_spawned(Mailbox mailbox) except -1:
    """Queue the entities spawned since the last post, as one entry."""
    cdef Post post
    if mailbox.announced < mailbox.store.next_id:
        post = Post.__new__(Post)
        post.first = mailbox.announced
        post.end = mailbox.announced = mailbox.store.next_id
        enqueue(mailbox, post, post.end - post.first)
    return 0


cdef Post next_spawned(Mailbox mailbox, Post spawned):
    """Split one Spawned off a range of ids; None if there is nothing to deliver."""
    if not subscribers_of(mailbox, Spawned):
        return None
    cdef Post post = Post.__new__(Post)
    cdef int32_t slot = mailbox.store.slot_with_id(spawned.first)
    entity = mailbox.store.handle(slot) if slot >= 0 else None
    post.number = spawned.number
    spawned.first += 1
    if spawned.first < spawned.end:
        mailbox.queue.appendleft(spawned)
    if entity is None:  # its spawn was undone
        return None
    post.message = Spawned(entity)
    return post


cdef tuple deaths_from(Mailbox mailbox, Py_ssize_t first):
    cdef int gc = pause_gc()  # a finalizer could add one while they are being copied
    try:
        return tuple(mailbox.dying[first:] if first else mailbox.dying)
    finally:
        resume_gc(gc)


cdef int queue_destroyed(Mailbox mailbox) except -1:
    if not subscribers_of(mailbox, Destroyed) and not mailbox.to_free:
        mailbox.to_free, mailbox.dying = mailbox.dying, mailbox.to_free  # without visiting each handle
        return 0
    cdef Post post = Post.__new__(Post)
    cdef tuple batch = deaths_from(mailbox, 0)
    if subscribers_of(mailbox, Destroyed):
        post.message = Destroyed(batch)  # first, since this runs Python, which may raise or destroy more
    cdef list later = []
    later.extend(deaths_from(mailbox, len(batch)))
    mailbox.to_free.extend(batch)
    mailbox.dying = later
    if post.message is not None:
        enqueue(mailbox, post, 1)
    return 0


cdef tuple subscribers_of(Mailbox mailbox, object message_class):
    cdef dict subscriber_cache = mailbox.subscriber_cache
    subscribers = subscriber_cache.get(message_class)
    if subscribers is None:
        numbers = {}
        for base in message_class.__mro__:
            numbers.update(mailbox.subscriptions.get(base, ()))
        subscribers = subscriber_cache[message_class] = tuple([
            subscription for subscription in sorted(numbers, key=numbers.get)
            if may_match((<Subscription>subscription).topic, message_class)
        ])
    return <tuple>subscribers


cdef int publish(Mailbox mailbox, Post post) except -1:
    cdef tuple subscribers = post.subscribers or subscribers_of(mailbox, type(post.message))
    cdef Subscription subscription
    cdef Py_ssize_t index
    if tapped and post.subscribers is None:
        log_message(mailbox, post.message, None)
    for index in range(len(subscribers)):
        subscription = <Subscription>subscribers[index]
        listener = subscription.listener
        if listener is None or not matches(subscription.topic, post.message):
            continue
        try:
            listener(post.message)
        except BaseException as error:
            post.subscribers = tuple([
                subscription for subscription in subscribers[index + 1:]
                if subscription.listener is not None and matches(subscription.topic, post.message)
            ])
            if post.subscribers:
                mailbox.queue.appendleft(post)
            name = getattr(listener, "__qualname__", type(listener).__name__)
            annotate(error, f"in {name}, subscribed to {name_of(post.message)}")
            raise
    return 0

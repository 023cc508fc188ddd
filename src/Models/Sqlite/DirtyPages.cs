using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// The pages that the open transaction has changed, in the order of their last use. Those that may not be written until
/// the journal has been synced are kept apart from those that are ready.
/// </summary>
internal sealed class DirtyPages
{
    private readonly Dictionary<RealPage, LinkedListNode<RealPage>> _links = [];
    private readonly Stack<LinkedListNode<RealPage>> _spare = new();
    private readonly LinkedList<RealPage> _ready = [];
    private readonly LinkedList<RealPage> _waiting = [];

    public int Count => _links.Count;

    /// <summary>Returns whether the page is dirty, and if so notes the use.</summary>
    public bool Touch(RealPage page)
    {
        if (Count == 0 || !_links.TryGetValue(page, out LinkedListNode<RealPage>? link))
        {
            return false;
        }

        MoveToEnd(link, link.List!);
        return true;
    }

    public void Add(RealPage page, bool needsSync)
    {
        LinkedListNode<RealPage> link = _spare.Count > 0 ? _spare.Pop() : new(page);
        link.Value = page;
        (needsSync ? _waiting : _ready).AddLast(link);
        _links.Add(page, link);
    }

    /// <summary>Returns whether any page was waiting.</summary>
    public bool MakeAllReady()
    {
        bool wasWaiting = _waiting.Count > 0;
        while (_waiting.First is { } link)
        {
            MoveToEnd(link, _ready);
        }

        return wasWaiting;
    }

    /// <summary>Removes the oldest page that is ready, unless it is among those that a cursor holds.</summary>
    public RealPage? TryRemoveOldest(List<int> held)
    {
        LinkedListNode<RealPage>? link = _ready.First;
        while (link is not null && held.Contains(link.Value.Number))
        {
            link = link.Next;
        }

        if (link is null)
        {
            return null;
        }

        _ready.Remove(link);
        _links.Remove(link.Value);
        _spare.Push(link);
        return link.Value;
    }

    private static void MoveToEnd(LinkedListNode<RealPage> link, LinkedList<RealPage> list)
    {
        link.List!.Remove(link);
        list.AddLast(link);
    }
}

namespace IndexSim.Core;

/// <summary>
/// Remembers the items that a cache evicted last, a tenth of its size. They are the ones that a little more memory
/// would have kept, so how often they are asked for again is what that memory would be worth.
/// </summary>
public sealed class GhostList(Steps steps)
{
    private const double Share = 0.1;

    private readonly LinkedList<(long Id, int Size)> _order = [];
    private readonly Dictionary<long, LinkedListNode<(long Id, int Size)>> _places = [];
    private long _bytes;

    internal void Evicted(long id, int size, long capacity)
    {
        Forget(id);
        _places[id] = _order.AddLast((id, size));
        _bytes += size;
        while (_bytes > Share * capacity && _order.Count > 1)
        {
            Forget(_order.First!.Value.Id);
        }
    }

    internal void Missed(long id)
    {
        int count = _order.Count;
        if (Forget(id))
        {
            steps.Count(Counter.ColdTouches, 1.0 / count);
        }
    }

    private bool Forget(long id)
    {
        if (!_places.Remove(id, out LinkedListNode<(long Id, int Size)>? place))
        {
            return false;
        }

        _bytes -= place.Value.Size;
        _order.Remove(place);
        return true;
    }
}

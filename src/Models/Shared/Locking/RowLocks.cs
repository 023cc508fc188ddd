using IndexSim.Core;

namespace IndexSim.Models.Shared.Locking;

/// <summary>
/// Makes a transaction wait for the commit of the last one that changed the same row. Transactions are applied whole
/// and in order, so one only ever waits for an earlier one, and there are no deadlocks.
/// </summary>
internal sealed class RowLocks(Steps steps)
{
    private readonly Dictionary<long, Token> _holders = [];
    private readonly Queue<(long Row, Token Release)> _oldestFirst = new();
    private readonly List<long> _taken = [];
    private long _turn = -1;

    public void Take(long row)
    {
        // A transaction that spans several operations is charged only with the rows of its last.
        if (_turn != steps.Turn)
        {
            _turn = steps.Turn;
            _taken.Clear();
        }

        _taken.Add(row);
        steps.Wait(_holders.GetValueOrDefault(row));
    }

    /// <summary>The running transaction gives its rows up once its steps so far have been played.</summary>
    public void Release()
    {
        if (_turn != steps.Turn || _taken.Count == 0)
        {
            return;
        }

        ForgetReleased();
        Token release = steps.Mark();
        foreach (long row in _taken)
        {
            _holders[row] = release;
            _oldestFirst.Enqueue((row, release));
        }

        _taken.Clear();
    }

    private void ForgetReleased()
    {
        while (_oldestFirst.TryPeek(out (long Row, Token Release) oldest) && !oldest.Release.IsPending)
        {
            _oldestFirst.Dequeue();
            if (!_holders.GetValueOrDefault(oldest.Row).IsPending)
            {
                _holders.Remove(oldest.Row);
            }
        }
    }
}

using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>
/// An index whose writes also say what they replaced, so that the structure around it can free the old value.
/// </summary>
internal interface IExchangingIndex : IIndex
{
    /// <summary>Returns whether the key was there before.</summary>
    bool Exchange(long key, Entry entry, out Entry old);

    bool Remove(long key, out Entry old);

    void IIndex.Put(long key, Entry entry) => Exchange(key, entry, out _);

    void IIndex.Delete(long key) => Remove(key, out _);
}

using IndexSim.Core;

namespace IndexSim.Referee.Engines;

/// <summary>An index of a real engine. Its shape comes from <see cref="RealEngine.Describe"/>.</summary>
internal abstract class RealIndex : IIndex
{
    public abstract bool Get(long key, out Entry entry);

    public abstract void Put(long key, Entry entry);

    public virtual void Insert(long key, Entry entry) => Put(key, entry);

    public abstract void Delete(long key);

    public abstract void Seek(long key);

    public virtual void SeekInPrefix(long key, long first, long last) => Seek(key);

    public abstract bool Next(out long key, out Entry entry);

    IndexShape IIndex.Describe() => throw new NotSupportedException("A real engine describes itself as a whole.");
}

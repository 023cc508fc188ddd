namespace IndexSim.Tests.Laws;

/// <summary>Some keys of a scenario, each with the values that are worth trying.</summary>
internal sealed class KeyPool : List<(string Key, object[] Values)>
{
    public void Add(string key, params object[] values) => Add((key, values));

    public void Add(KeyPool other) => AddRange(other);

    /// <summary>Every key of a type that is a flag or has a few names, so that a new one is tried unasked.</summary>
    public static KeyPool ChoicesOf(Type type)
    {
        KeyPool pool = [];
        foreach (Setting setting in Setting.Of(type))
        {
            if (setting.Type == typeof(bool))
            {
                pool.Add(setting.Key, true, false);
            }
            else if (setting.Choices.Count > 0)
            {
                pool.Add(setting.Key, [.. setting.Choices]);
            }
        }

        return pool;
    }

    /// <summary>Those of the keys that a type has.</summary>
    public KeyPool For(Type type) => [.. this.Where(one => Setting.Find(type, one.Key) is not null)];
}

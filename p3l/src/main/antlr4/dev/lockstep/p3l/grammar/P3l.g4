// The language of Danelutto, Pasqualetti and Pelagatti, with Java as its host.
grammar P3l;

program    : (module | JAVA)* EOF ;

module     : 'seq'? signature JAVA 'end' 'seq'?                         # seq
           | 'map' signature border? call 'end' 'map'                   # map
           | 'reduce' signature call 'end' 'reduce'                     # reduce
           | 'comp' signature call+ 'end' 'comp'                        # comp
           | 'pipe' signature call+ 'end' 'pipe'                        # pipe
           | 'farm' signature call 'end' 'farm'                         # farm
           | 'loop' signature feedback? call+ until? times? 'end' 'loop' # loop
           ;

signature  : name 'in' '(' ins=parameters ')' 'out' '(' outs=parameters ')' ;
parameters : parameter (',' parameter)* ;
parameter  : TYPE? name ('[' size ']')* ;

border     : 'border' '(' (name | literal) ')' ;
feedback   : 'feedback' '(' name '=' name (',' name '=' name)* ')' ;
until      : 'until' (condition | JAVA) ;
condition  : 'not' '(' name ')' | name | '(' condition ')' ;
times      : 'times' (name | INTEGER) ;

call       : name 'in' '(' ins=arguments ')' 'out' '(' outs=arguments ')' ;
arguments  : argument (',' argument)* ;
argument   : TYPE? name index* | '*' name | literal ;
index      : '[' ('*' | size (DOTS size)?)? ']' ;
literal    : '-'? (INTEGER | DECIMAL) | 'true' | 'false' ;

size       : '(' size ')'             # grouped
           | '-' size                 # negated
           | size op=('*' | '/') size # arithmetic
           | size op=('+' | '-') size # arithmetic
           | '*' name                 # free
           | name                     # named
           | INTEGER                  # number
           ;

name       : NAME | 'border' | 'times' ;

TYPE       : 'bool' | 'byte' | 'int' | 'long' | 'float' | 'double' ;
NAME       : [\p{L}_] [\p{L}\p{Nd}_]* ;
DOTS       : '..' '.'? ;
DECIMAL    : [0-9]+ ('.' [0-9]+ EXPONENT? | EXPONENT) ;
INTEGER    : [0-9]+ ;
JAVA       : '${' .*? '}$' ;
COMMENT    : ('//' ~[\r\n]* | '/*' .*? '*/') -> skip ;
SPACE      : [\p{White_Space}\uFEFF]+ -> skip ;

// These are errors, which are clearer as tokens.
UNCLOSED   : '${' | '/*' ;
OTHER      : . ;

fragment EXPONENT : [eE] [+-]? [0-9]+ ;
